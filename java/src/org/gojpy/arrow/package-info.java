/** Apache Arrow data between Java and Python. It needs {@code arrow-c-data} on the class path. */
package org.gojpy.arrow;
