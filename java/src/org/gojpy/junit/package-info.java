/** Help for JUnit 5 and later, which the program supplies. */
package org.gojpy.junit;
