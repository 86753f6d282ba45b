from records.tables.layout import Layout

LAYOUT = Layout(exported=("body",))
