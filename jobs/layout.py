from records.tables.layout import Layout

LAYOUT = Layout()
