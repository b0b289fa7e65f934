# Each target installs what it needs into the tool cache: see scripts/install-tools.

WHYPLAN_CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/whyplan
export WHYPLAN_CACHE
export PATH := $(WHYPLAN_CACHE)/bin:$(WHYPLAN_CACHE)/rust/bin:$(PATH)
# With a shell named, even the make of macOS looks commands up in the PATH above.
SHELL := /usr/bin/env bash

PORT ?= 8080
# Offline, Trunk uses the tools on PATH and downloads none.
TRUNK_FLAGS := --offline --locked --skip-version-check
NODE_TEST := node --test --test-concurrency=1 --test-timeout=300000
COMMAND := $(or $(CARGO_TARGET_DIR),target)/release/whyplan
MYPY := MYPYPATH=scripts mypy --strict --scripts-are-modules --cache-dir $(WHYPLAN_CACHE)/mypy
PYTHON_SOURCE := scripts/check-knowledge scripts/make-large-plan scripts/toolcache.py bench prove

.PHONY: serve dist command test test-rust test-action test-browser lint screenshot bench prove check-knowledge

serve:
	scripts/install-tools site
	trunk serve $(TRUNK_FLAGS) --port $(PORT)

dist:
	scripts/install-tools site
	trunk build $(TRUNK_FLAGS)

command:
	scripts/install-tools rust
	cargo build --locked --release --package whyplan

test: test-rust test-action test-browser

test-rust:
	scripts/install-tools rust
	cargo test --locked --workspace

test-action: command
	scripts/install-tools node
	$(NODE_TEST) tests/action/*.test.js

test-browser: dist command
	scripts/install-tools browser
	$(NODE_TEST) tests/browser/*.test.js

lint:
	scripts/install-tools lint
	cargo fmt --all --check
	cargo fmt --check --manifest-path fuzz/Cargo.toml
	cargo clippy --locked --workspace --all-targets --all-features -- -D warnings
	cargo clippy --locked --target wasm32-unknown-unknown -p whyplan-page -p whyplan-worker --all-targets -- -D warnings
	node_modules/.bin/eslint .
	node_modules/.bin/tsc
	node_modules/.bin/tsc -p action
	node_modules/.bin/tsc -p bench
	shellcheck .ci/run scripts/install-tools fuzz/run
	actionlint
	ruff check --no-cache .
	ruff format --no-cache --check .
	$(MYPY) $(PYTHON_SOURCE)
	@# Apart, because it has the name of the package that it starts.
	$(MYPY) scripts/prove

screenshot: dist
	scripts/install-tools browser
	node tests/browser/screenshot.js

bench: dist command
	scripts/install-tools browser
	python3 -m bench $(COMMAND)

prove: command
	scripts/prove $(COMMAND)

check-knowledge:
	scripts/check-knowledge
