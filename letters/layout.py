from records.tables.layout import Layout

LAYOUT = Layout(
    exported=("category", "sender", "question", "agency", "replied_at", "reply", "replies"),
    private=True,
    tsv=("title", "sender", "published_at", "question", "agency", "replied_at", "reply"),
)
