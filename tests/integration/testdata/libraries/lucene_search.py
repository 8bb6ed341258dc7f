"""Indexes and searches with Lucene, through an analyzer, filters, a similarity and a collector of its own."""

import tempfile
from pathlib import Path

import pytest

import jpy  # noqa: F401

from org.apache.lucene.analysis import Analyzer, FilteringTokenFilter, LowerCaseFilter, TokenFilter
from org.apache.lucene.analysis.standard import StandardTokenizer
from org.apache.lucene.analysis.tokenattributes import CharTermAttribute
from org.apache.lucene.document import Document, Field, IntPoint, NumericDocValuesField, StringField, TextField
from org.apache.lucene.index import DirectoryReader, DocValues, IndexWriter, IndexWriterConfig, Term
from org.apache.lucene.queryparser.classic import ParseException, QueryParser
from org.apache.lucene.search import (
    BooleanClause,
    BooleanQuery,
    IndexSearcher,
    ScoreMode,
    SimpleCollector,
    Sort,
    SortField,
    TermQuery,
)
from org.apache.lucene.search.similarities import ClassicSimilarity
from org.apache.lucene.store import FSDirectory

BOOKS = [("a", "The Whales of the sea", 1851), ("b", "A whale, a whale and a ship", 1902), ("c", "Ships at sea", 1950)]


class Singular(TokenFilter):
    def __init__(self, source):
        super().__init__(source)
        self.term = self.addAttribute(CharTermAttribute)

    def incrementToken(self):
        if not self.input.incrementToken():
            return False
        word = str(self.term).removesuffix("s")
        self.term.setEmpty().append(word)
        return True


class LongWords(FilteringTokenFilter):
    def accept(self):
        return self.getAttribute(CharTermAttribute).length() > 2


class English(Analyzer):
    def createComponents(self, field):
        source = StandardTokenizer()
        return Analyzer.TokenStreamComponents(source, Singular(LongWords(LowerCaseFilter(source))))


class Rarely(ClassicSimilarity):
    def tf(self, frequency):
        return 1 / super().tf(frequency)


class Years(SimpleCollector):
    def __init__(self):
        self.years = []

    def doSetNextReader(self, context):
        self.values = DocValues.getNumeric(context.reader(), "year")

    def collect(self, document):
        assert self.values.advanceExact(document)
        self.years.append(self.values.longValue())

    def scoreMode(self):
        return ScoreMode.COMPLETE_NO_SCORES


class Strict(QueryParser):
    def getWildcardQuery(self, field, text):
        raise ParseException("no wildcards")


with tempfile.TemporaryDirectory() as folder, FSDirectory.open(Path(folder)) as directory, English() as analyzer:
    config = IndexWriterConfig(analyzer).setOpenMode(IndexWriterConfig.OpenMode.CREATE)
    assert config.getAnalyzer() is analyzer
    with IndexWriter(directory, config) as writer:
        for key, title, year in BOOKS:
            document = Document()
            document.add(StringField("key", key, Field.Store.YES))
            document.add(TextField("title", title, Field.Store.NO))
            document.add(IntPoint("year", year))
            document.add(NumericDocValuesField("year", year))
            writer.addDocument(document)
        writer.addDocument([StringField("key", "d", Field.Store.YES)])
        writer.deleteDocuments(Term("key", "d"))

    with DirectoryReader.open(directory) as reader:
        searcher, parser = IndexSearcher(reader), Strict("title", analyzer)

        def keys(query, *order):
            hits = searcher.search(query, 10, *order).scoreDocs
            return [searcher.storedFields().document(hit.doc).get("key") for hit in hits]

        assert reader.numDocs() == 3
        assert keys(parser.parse("WHALES")) == ["b", "a"]
        assert keys(parser.parse("sea"), Sort(SortField("year", SortField.Type.INT, True))) == ["c", "a"]
        both = BooleanQuery.Builder().add(TermQuery(Term("title", "ship")), BooleanClause.Occur.MUST)
        assert keys(both.add(IntPoint.newRangeQuery("year", 1900, 1910), BooleanClause.Occur.FILTER).build()) == ["b"]
        searcher.search(parser.parse("ships"), collector := Years())
        assert collector.years == [1902, 1950]
        searcher.setSimilarity(Rarely())
        assert keys(parser.parse("whale")) == ["a", "b"]
        with pytest.raises(ParseException, match="Cannot parse 'w.ale': no wildcards"):
            parser.parse("w?ale")
print("done")
