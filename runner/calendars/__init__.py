"""The events of an iCalendar file on given days."""
