/** What gojpy adds to jpy's API. Start at {@link org.gojpy.Bridge}. */
package org.gojpy;
