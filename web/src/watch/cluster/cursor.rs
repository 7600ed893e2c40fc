//! How the arrow keys move through the cluster.

use headroom_analysis::view::{Cluster, Subject};

/// Tiles and then nodes from left to right; above each open node, its containers from the bottom up.
pub struct Grid(Vec<Vec<Subject>>);

#[derive(Clone, Copy, PartialEq)]
pub struct Place {
    column: usize,
    row: usize,
    pub subject: Subject,
}

impl Grid {
    pub fn of(cluster: &Cluster) -> Self {
        let column = |id: u32| {
            let open = cluster.nodes.iter().filter(|node| node.id == id);
            let blocks = open.flat_map(|node| {
                let line = node.line.iter().flat_map(|line| line.first.iter().rev());
                line.chain(&node.containers).chain(&node.reservation).chain(&node.just_killed)
            });
            std::iter::once(Subject::Node(id)).chain(blocks.map(|block| block.subject)).collect()
        };
        let mut columns: Vec<_> = cluster.tiles.iter().map(|tile| vec![tile.subject]).collect();
        // An open tile's nodes come straight after it.
        let after_open = cluster.tiles.iter().position(|tile| tile.is_open).map_or(0, |open| open + 1);
        let merged = cluster.racks.iter().flat_map(|rack| &rack.columns).map(|column| column.id);
        let whole = cluster.nodes.iter().filter(|_| cluster.racks.is_empty()).map(|node| node.id);
        columns.splice(after_open..after_open, merged.chain(whole).map(column));
        Self(columns)
    }

    pub fn start(&self, selection: Option<Subject>) -> Option<Place> {
        selection.and_then(|subject| self.locate(subject)).or_else(|| self.nearest(0, 0))
    }

    /// Where `place` is now. If its container has gone, that is whatever took its place.
    pub fn find(&self, place: Place) -> Option<Place> {
        self.locate(place.subject).or_else(|| self.nearest(place.column, place.row))
    }

    /// `None` if `key` is not an arrow.
    pub fn moved(&self, Place { column, row, .. }: Place, key: &str) -> Option<Place> {
        match key {
            "ArrowLeft" => self.nearest(column.saturating_sub(1), row),
            "ArrowRight" => self.nearest(column + 1, row),
            "ArrowUp" => self.nearest(column, row + 1),
            "ArrowDown" => self.nearest(column, row.saturating_sub(1)),
            _ => None,
        }
    }

    fn locate(&self, subject: Subject) -> Option<Place> {
        self.0.iter().enumerate().find_map(|(column, subjects)| {
            subjects.iter().position(|&other| other == subject).map(|row| Place { column, row, subject })
        })
    }

    fn nearest(&self, column: usize, row: usize) -> Option<Place> {
        let column = column.min(self.0.len().checked_sub(1)?);
        let row = row.min(self.0[column].len() - 1);
        Some(Place { column, row, subject: self.0[column][row] })
    }
}
