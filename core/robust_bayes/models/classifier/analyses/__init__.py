"""Further questions that take learning anew."""
