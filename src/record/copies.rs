//! Makes one record of several copies of a game.

use ahash::AHashMap;

use super::node::NodeId;
use super::{MergedComment, Notes, Record};

/// The SGF properties that mark points, of which a node may have any number.
const POINT_LISTS: [&str; 5] = ["LB", "CR", "MA", "SQ", "TR"];

impl Record {
    /// Takes in the comments, variations and other details of `copies`. Where they differ, this record's stay.
    pub(crate) fn absorb(&mut self, copies: impl IntoIterator<Item = Self>) {
        let mut comments = AHashMap::new();
        for copy in copies {
            self.reason = self.reason.take().or(copy.reason.clone());
            let mut pending = vec![(NodeId::ROOT, NodeId::ROOT)];
            while let Some((ours, theirs)) = pending.pop() {
                let (notes, more) =
                    (&mut self.node_mut(ours).details_mut().notes, &copy.node(theirs).details().notes);
                let comment =
                    comments.entry(ours.0).or_insert_with(|| MergedComment::new(notes.comment.clone()));
                comment.merge(&more.comment);
                notes.add_details(more);
                // Below another set-up, the copy's moves may not be playable.
                if self.node(ours).is_same_step(copy.node(theirs)) {
                    pending.extend(
                        copy.children(theirs).map(|child| (self.child_like(ours, copy.node(child)), child)),
                    );
                }
            }
        }
        for (id, comment) in comments {
            self.node_mut(NodeId(id)).details_mut().notes.comment = comment.into_text();
        }
    }
}

impl Notes {
    fn add_details(&mut self, more: &Self) {
        self.time = self.time.or(more.time);
        for property in &more.properties {
            match self.properties.iter_mut().find(|known| known.name == property.name) {
                None => self.properties.push(property.clone()),
                Some(known) if POINT_LISTS.contains(&&*known.name) => {
                    let mut new = property.values.clone();
                    new.retain(|value| !known.values.contains(value));
                    known.values.extend(new);
                }
                Some(_) => {}
            }
        }
    }
}
