import gc

# Python looks for cycles after every 700 objects, which slows the start, pages and all long work.
gc.set_threshold(50_000)
