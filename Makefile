# Each target installs what it needs into the tool cache: see scripts/install-tools.

WHYPLAN_CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/whyplan
export WHYPLAN_CACHE
export PATH := $(WHYPLAN_CACHE)/bin:$(WHYPLAN_CACHE)/rust/bin:$(PATH)
# With a shell named, even the make of macOS looks commands up in the PATH above.
SHELL := /usr/bin/env bash

PORT ?= 8080
# Offline, Trunk uses the tools on PATH and downloads none.
TRUNK_FLAGS := --offline --locked --skip-version-check

.PHONY: serve dist command test test-rust test-browser lint screenshot

serve:
	scripts/install-tools site
	trunk serve $(TRUNK_FLAGS) --port $(PORT)

dist:
	scripts/install-tools site
	trunk build $(TRUNK_FLAGS)

command:
	scripts/install-tools rust
	cargo build --locked --release --package whyplan

test: test-rust test-browser

test-rust:
	scripts/install-tools rust
	cargo test --locked --workspace

test-browser: dist command
	scripts/install-tools browser
	node --test --test-concurrency=1 --test-timeout=300000 tests/browser/*.test.js

lint:
	scripts/install-tools lint
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets --all-features -- -D warnings
	cargo clippy --locked --target wasm32-unknown-unknown -p whyplan-page -p whyplan-worker --all-targets -- -D warnings
	node_modules/.bin/eslint .
	node_modules/.bin/tsc
	shellcheck .ci/run scripts/install-tools

screenshot: dist
	scripts/install-tools browser
	node tests/browser/screenshot.js
