"""Writes a workbook with Apache POI, with a function of its own, and reads it back."""

import tempfile
from datetime import date, datetime
from pathlib import Path

import numpy

import jpy

from java.io import FileOutputStream
from org.apache.poi.ss.formula.eval import NumberEval, OperandResolver
from org.apache.poi.ss.formula.functions import FreeRefFunction
from org.apache.poi.ss.formula.udf import DefaultUDFFinder
from org.apache.poi.ss.usermodel import CellType, DataFormatter, FillPatternType, IndexedColors, WorkbookFactory
from org.apache.poi.ss.util import CellRangeAddress
from org.apache.poi.xssf.usermodel import XSSFWorkbook

SALES = [("tea", numpy.float64(1.5), date(2020, 1, 2)), ("rye", numpy.int64(4), datetime(2020, 3, 4, 5, 6))]


class Double(FreeRefFunction):
    def evaluate(self, arguments, context):
        value = OperandResolver.getSingleValue(arguments[0], context.getRowIndex(), context.getColumnIndex())
        return NumberEval(2 * OperandResolver.coerceValueToDouble(value))


with tempfile.TemporaryDirectory() as folder:
    path = Path(folder, "sales.xlsx")
    with XSSFWorkbook() as book:
        book.addToolPack(DefaultUDFFinder(["TWICE"], [Double()]))
        sheet, dated, font = book.createSheet("Sales"), book.createCellStyle(), book.createFont()
        font.setBold(True)
        font.setFontHeightInPoints(14)
        dated.setFont(font)
        dated.setDataFormat(book.createDataFormat().getFormat("yyyy-mm-dd"))
        dated.setFillForegroundColor(IndexedColors.YELLOW.getIndex())
        dated.setFillPattern(FillPatternType.SOLID_FOREGROUND)
        for number, sale in enumerate(SALES):
            row = sheet.createRow(number)
            for column, value in enumerate(sale):
                row.createCell(column).setCellValue(value)
            row.getCell(2).setCellStyle(dated)
        total = sheet.createRow(2).createCell(1)
        total.setCellFormula("TWICE(SUM(B1:B2))")
        sheet.addMergedRegion(CellRangeAddress.valueOf("A5:C5"))
        assert book.getCreationHelper().createFormulaEvaluator().evaluateFormulaCell(total) == CellType.NUMERIC
        with FileOutputStream(path) as out:
            book.write(out)

    with WorkbookFactory.create(path) as book:
        (sheet,) = book
        shown = [[DataFormatter().formatCellValue(cell) for cell in row] for row in sheet]
        assert shown == [["tea", "1.5", "2020-01-02"], ["rye", "4", "2020-03-04"], ["TWICE(SUM(B1:B2))"]]
        assert sheet.getRow(2).getCell(1).getNumericCellValue() == 11
        cell = sheet.getRow(1).getCell(2)
        assert jpy.to_python(cell.getLocalDateTimeCellValue()) == SALES[1][2]
        assert cell.getCellStyle().getFont().getBold()
        assert [region.formatAsString() for region in sheet.getMergedRegions()] == ["A5:C5"]
print("done")
