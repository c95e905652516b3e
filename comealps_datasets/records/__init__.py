"""The frozen records that flow through the pipeline, the settings and the errors."""
