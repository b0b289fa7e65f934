"""Applies the fixes that whyplan prints, and checks with real Terraform that they work."""
