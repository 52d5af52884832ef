"""Terraform providers."""
