/**
 * Fuzz targets. Each is a class with {@code public static void fuzzerTestOneInput(byte[])} that throws when it finds a
 * fault; docs/proof.md says how to run one under Jazzer.
 */
package io.pocketbus.fuzz;
