"""Reads, prints and compares snapshots with no schema at hand. docs/snapshots.md describes the format."""
