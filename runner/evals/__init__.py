"""Grades a workflow on a data set, with a real model."""
