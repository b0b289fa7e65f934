"""Measures whyplan's speed, memory and download size: see docs/performance.md."""
