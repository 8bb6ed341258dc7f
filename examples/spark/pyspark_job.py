"""SparkJob as PySpark runs it: the function is called in Python processes beside the executors."""

import sys
import time

from pyspark.sql import SparkSession
from pyspark.sql.functions import udf
from words import signature

transport, query, expression, rounds = sys.argv[1:]

spark = SparkSession.builder.getOrCreate()
sign = udf(signature, "long", useArrow=transport == "arrow")
for _ in range(int(rounds)):
    begin = time.perf_counter()
    answer = spark.sql(query).withColumn("signature", sign("line")).selectExpr(expression).first()[0]
    print("round", answer, time.perf_counter() - begin, flush=True)
spark.stop()
