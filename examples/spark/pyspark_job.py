"""SparkJob as PySpark runs it: the function is called in Python processes beside the executors."""

import sys
import time

from pyspark.sql import SparkSession
from pyspark.sql.functions import udf
from words import summarise

transport, query, rounds = sys.argv[1:]

spark = SparkSession.builder.getOrCreate()
spark.udf.register("signature", udf(lambda line: summarise(line).signature, "long", useArrow=transport == "arrow"))
for _ in range(int(rounds)):
    begin = time.perf_counter()
    answer = spark.sql(query).first()[0]
    print("round", answer, time.perf_counter() - begin, flush=True)
spark.stop()
