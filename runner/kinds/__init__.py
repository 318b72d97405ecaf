"""One declaration per node kind, tool type and source."""
