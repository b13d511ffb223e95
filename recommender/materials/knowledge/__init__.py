"""What is known of materials without any training: families, properties, uses and limits."""
