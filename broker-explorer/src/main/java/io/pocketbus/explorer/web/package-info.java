/** Who may ask, the page's files, routes and streamed answers. It knows nothing of namespaces, and uses {@code json}. */
@NullMarked
package io.pocketbus.explorer.web;

import org.jspecify.annotations.NullMarked;
