"""What every dashboard shares: charts as data, their links, periods, drawings, and the views."""
