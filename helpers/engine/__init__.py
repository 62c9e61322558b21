"""Every compiled loop. They give the plain algorithms' answers, fast."""
