"""Counts words in a java.util.TreeMap, and lets Java sort them with a Python function."""

import jpy

ArrayList = jpy.get_type("java.util.ArrayList")
TreeMap = jpy.get_type("java.util.TreeMap")

counts = TreeMap()
for word in "the cat saw the dog and the dog saw the cat run".split():
    counts.put(word, counts.getOrDefault(word, 0) + 1)

words = ArrayList(counts.keySet())
words.sort(lambda a, b: counts[b] - counts[a])  # a Python callable serves as a Comparator

for word in words:
    print(word, counts[word])
