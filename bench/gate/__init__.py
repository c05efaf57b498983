"""Holds the numbers, CPU time and memory of one build against those of another."""
