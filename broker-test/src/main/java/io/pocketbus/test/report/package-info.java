/** What a test is told at its end: the checks that can still fail it, and the story of a failure. It only reads. */
@NullMarked
package io.pocketbus.test.report;

import org.jspecify.annotations.NullMarked;
