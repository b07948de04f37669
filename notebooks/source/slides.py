def mark_slides(notebook):
    pass
