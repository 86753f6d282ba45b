"""One writer for each format of the export. Each gives the file as a stream of bytes."""
