from records.searchable import Searchable

SEARCHABLE = Searchable()
