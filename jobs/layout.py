from records.tables.layout import Layout

LAYOUT = Layout(
    exported=(
        "company", "city", "district", "salary_text", "salary_currency", "salary_period", "salary_min", "salary_max",
        "salary_months", "monthly_pay", "education", "experience_min", "experience_max", "tags", "skills",
        "description", "heat", "expires_at", "closed_at",
    ),
)  # fmt: skip
