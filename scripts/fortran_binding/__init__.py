"""The parts of scripts/generate_fortran.py."""
