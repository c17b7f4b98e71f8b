"""What users run: each plans its matches, and hands them to the workers."""
