package org.jpy;

import java.util.Arrays;
import java.util.Map;

/**
 * Maps or records that all have the same names, taken apart by name. Python reads that far faster.
 */
record Columns(int form, String typeName, Object[] names, Object[][] cells) {
  /** Returns null unless the rows are such, and have a name at all. */
  static Columns of(Object[] rows) {
    int form = Conversions.form(rows[0]);
    if (form != Abi.FORM_DICT && form != Abi.FORM_NAMED_TUPLE) {
      return null;
    }
    Class<?> type = rows[0].getClass();
    Object[] names =
        form == Abi.FORM_DICT ? ((Map<?, ?>) rows[0]).keySet().toArray() : Records.names(rows[0]);
    if (names.length == 0
        || !Arrays.stream(names).allMatch(name -> name instanceof String)
        || !Arrays.stream(rows)
            .allMatch(
                row ->
                    row != null
                        && row.getClass() == type
                        && (form != Abi.FORM_DICT || ((Map<?, ?>) row).size() == names.length))) {
      return null;
    }
    Object[][] cells = new Object[names.length][rows.length];
    for (int i = 0; i < rows.length; i++) {
      Object[] row =
          form == Abi.FORM_DICT ? values((Map<?, ?>) rows[i], names) : Records.components(rows[i]);
      if (row == null) {
        return null;
      }
      for (int at = 0; at < names.length; at++) {
        cells[at][i] = row[at];
      }
    }
    return new Columns(form, type.getSimpleName(), names, cells);
  }

  /** Returns null unless the map has just those keys, in that order. */
  private static Object[] values(Map<?, ?> map, Object[] names) {
    Object[] values = new Object[names.length];
    int at = 0;
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      if (at == names.length || !names[at].equals(entry.getKey())) {
        return null;
      }
      values[at++] = entry.getValue();
    }
    return at == names.length ? values : null;
  }
}
