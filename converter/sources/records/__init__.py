"""Records inside one XML or JSON file, streamed, and changed in place byte by byte."""
