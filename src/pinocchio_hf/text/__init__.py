"""A text's structure: its blocks and sentences, and what governs each. No meaning is judged."""
