"""Getting the course to students, and tools for their instructors."""
