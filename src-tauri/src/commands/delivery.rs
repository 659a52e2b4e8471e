//! The quote, the preview, the review and the delivery of a whole job.
