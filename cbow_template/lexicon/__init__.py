"""What is known of each word: its forms, its senses and its vectors."""
