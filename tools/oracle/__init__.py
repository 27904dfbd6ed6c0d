"""What the tools that compare Quern with gcc have in common."""
