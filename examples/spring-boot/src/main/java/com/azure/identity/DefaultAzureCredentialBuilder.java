package com.azure.identity;

/** Stands in for the builder that the starter calls in a static initializer, even when it has a connection string. */
public final class DefaultAzureCredentialBuilder {
    /** Returns a credential that looks nowhere. */
    public DefaultAzureCredential build() {
        return new DefaultAzureCredential();
    }
}
