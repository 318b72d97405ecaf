"""Messages that wait to be sent: answers and alerts."""
