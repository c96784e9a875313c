def middle(values):
    return values.min() + (values.max() - values.min()) * 1 / 2
