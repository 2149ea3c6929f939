"""The parts of scripts/performance.py."""
