package org.gojpy.junit;

import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Fails a test that leaves handles or wrappers alive, and names the paths that hold them.
 *
 * <p>One counts if it was made during the test or its {@code @BeforeEach} methods, and is neither
 * closed nor collectable after its {@code @AfterEach} methods. One in a dead loop counts. The check
 * forces collections, and sees those of all threads, so do not run such tests in parallel with
 * others.
 */
@Target({ElementType.TYPE, ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Retention(RetentionPolicy.RUNTIME)
@Inherited
@ExtendWith(LeakCheck.class)
public @interface NoPythonLeaks {}
