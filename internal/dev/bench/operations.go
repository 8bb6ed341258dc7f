package bench

// The rows for the rest of jpy's API.

func pythonOperationRows() []row {
	do := func(name, title string, unable ...bridge) row {
		return row{"python-" + name, title, measure{pythonOperationsJob, name}, fastestPeer, faster(1), unable}
	}
	return []row{
		do("field-get", "Python reads a Java field"),
		do("field-set", "… writes one"),
		do("text", "… passes 100 bytes of text in and out"),
		do("long-text", "… 4,000 bytes"),
		do("object-argument", "… passes a Java object"),
		do("object-result", "… gets a new one"),
		do("untyped-result", "… one that is declared as `Object`"),
		do("bytes", "… passes 100 `bytes`"),
		do("varargs", "… three texts as varargs", pemja),
		do("list", "… a list of three ints as a `Collection`", jpy),
		do("exception", "… catches a Java exception"),
		do("str", "… takes `str` of a Java object"),
		do("get-type", "… finds a class by its name"),
		// PemJa compares wrappers and not their objects, and turns an array into a tuple.
		do("hash", "… takes `hash` of a Java object", pemja),
		do("equal", "… compares two with `==`", pemja),
		do("array-get", "… reads an item of a `long[]`", pemja),
		do("array-set", "… writes one", pemja),
		do("array-iterate", "… iterates over it, for each item", pemja),
		do("array-strings", "… over a `String[]`", pemja),
		do("array-objects", "… over an array of objects", pemja),
		do("array-new", "… makes a `long[]` of a list, for each item", jep, pemja),
		do("cast", "… casts an object", jep, pemja),
	}
}

func javaOperationRows() []row {
	do := func(name, title string) row {
		return row{"java-" + name, title, measure{javaOperationsJob, name}, onlyJpy, faster(1), []bridge{jep, pemja, jpype}}
	}
	return []row{
		do("attribute-get", "Java reads a Python attribute"),
		do("attribute-set", "… writes one"),
		do("hash", "… takes `hash()`"),
		do("equal", "… compares with `eq`"),
		do("str", "… takes `str()`"),
		do("is", "… asks `isList()`"),
		do("list-item", "… reads an item of a list"),
		do("dict-item", "… of a dict"),
		do("strings", "… turns a list of 100 into a `String[]`"),
		do("object", "… passes a Java object in and out"),
		do("array", "… passes a `double[]`"),
		do("code", "… evaluates an expression"),
		do("exception", "… catches a Python exception"),
	}
}
