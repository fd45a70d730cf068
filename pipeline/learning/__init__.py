"""Training a network: one loop, around a method that proposes genomes. Each method is a folder and an agent."""
