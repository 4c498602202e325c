/** What a test's namespace is made from: annotations and builders, merged into one blueprint. */
@NullMarked
package io.pocketbus.test.setup;

import org.jspecify.annotations.NullMarked;
