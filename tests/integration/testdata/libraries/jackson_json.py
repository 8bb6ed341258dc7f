"""Reads and writes JSON with Jackson, with a module, a serialiser and a deserialiser that are written here."""

import json
from datetime import date
from decimal import Decimal

import pytest

import jpy

from com.fasterxml.jackson.core import JsonParseException
from com.fasterxml.jackson.databind import DeserializationFeature, JsonDeserializer, ObjectMapper, SerializationFeature
from com.fasterxml.jackson.databind.module import SimpleModule
from com.fasterxml.jackson.databind.ser.std import StdSerializer
from java.time import LocalDate
from java.util import List, Map


class DateWriter(StdSerializer):
    def __init__(self):
        super().__init__(LocalDate)

    def serialize(self, value, generator, provider):
        generator.writeString(jpy.to_python(value).strftime("%d.%m.%Y"))


class DateReader(JsonDeserializer):
    def deserialize(self, parser, context):
        return date(*map(int, reversed(parser.getText().split("."))))


class Dates(SimpleModule):
    def __init__(self):
        super().__init__("dates")
        self.addSerializer(DateWriter()).addDeserializer(LocalDate, DateReader())


mapper = ObjectMapper().registerModule(Dates()).enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
mapper.configure(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS, True)
order = {"price": Decimal("1.10"), "id": 2**70, "items": [{"name": "é", "gift": None}], "due": date(2020, 1, 2)}
text = mapper.writeValueAsString(order)
assert json.loads(text, parse_float=Decimal) == {**order, "due": "02.01.2020"}
assert jpy.to_python(mapper.readValue(text, Map)) == {**order, "due": "02.01.2020"}

dates = mapper.getTypeFactory().constructCollectionType(List, LocalDate)
assert jpy.to_python(mapper.readValue('["02.01.2020"]', dates)) == [date(2020, 1, 2)]

tree = mapper.readTree(text.encode())
tree.put("paid", True).putArray("tags").add("new").add(7)
assert [item.get("name").asText() for item in tree.get("items")] == ["é"]
assert list(tree.fieldNames()) == ["due", "id", "items", "price", "paid", "tags"]
assert str(tree.at("/tags")) == '["new",7]'

with pytest.raises(JsonParseException) as caught:
    mapper.readTree('{\n"a" 1}')
assert caught.value.getLocation().getLineNr() == 2
print("done")
